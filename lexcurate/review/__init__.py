"""What to show a reviewer: queues, views of a list, and the evidence for an entry."""
