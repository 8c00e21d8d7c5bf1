"""Signing a partner's player in, by a redirect or inside a frame."""
