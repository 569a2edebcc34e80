"""What the server holds between reruns: visits, caches, jobs, memory and the host's settings."""
