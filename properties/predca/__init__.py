"""What should be true of PreDCA, and the claims of its post."""
