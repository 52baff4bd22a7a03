"""What fighters buy, carry, handle and drop."""
