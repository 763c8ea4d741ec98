"""Why two players cannot see each other: `examination` gathers facts, `diagnosis` judges, `report` speaks."""
