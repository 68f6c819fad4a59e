"""Read Python, JavaScript, TypeScript, Go and Rust by their syntax trees. Nothing is imported."""
