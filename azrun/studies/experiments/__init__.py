"""`azrun value` and `azrun sweep`: studies in which one agent plays many starts or settings.

Both train on a mix of *deals*, and then play rounds of them. Each round is dealt in the light of
those before it.
"""
