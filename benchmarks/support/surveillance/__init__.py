"""A seeded casino of honest players and planted cheats, stored as real rows and watched by the real job."""
