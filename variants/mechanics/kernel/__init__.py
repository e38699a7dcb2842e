"""The mechanics, compiled. `callbacks` has what `variants.kernel` calls."""
