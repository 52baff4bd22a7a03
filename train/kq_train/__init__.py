"""Training, on Stable-Baselines3. The only package that imports torch."""
