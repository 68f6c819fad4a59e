"""Hold the work to the request, with tests that the working agent does not see."""
