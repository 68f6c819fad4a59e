"""What changes the user's tree on request."""
