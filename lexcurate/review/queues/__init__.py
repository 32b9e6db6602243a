"""The queues package."""
