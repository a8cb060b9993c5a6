"""From records to answers: problems, costs, changes and standouts. Numbers only."""
