"""Whole tables of the real `Table` under seeded faults. See docs/simulator.md."""
