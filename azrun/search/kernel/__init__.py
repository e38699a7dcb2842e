"""The compiled searches. They reach a network only through `evaluation`."""
