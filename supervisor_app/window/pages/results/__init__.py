"""The Results page: field results in, progress against the plan, what the visits found."""
