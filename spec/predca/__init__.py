"""PreDCA on finite worlds: agents, the g-factor, precursors, users and assistance."""
