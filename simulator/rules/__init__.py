"""The rules of a bout, applied in all SIMD lanes at once."""
