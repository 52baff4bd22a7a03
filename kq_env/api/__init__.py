"""The public interfaces: PettingZoo, Gymnasium and `Batch`. Each validates its input and calls the same `Engine`."""
