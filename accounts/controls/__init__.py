"""Approvals by a second person, and the operator's switches."""
