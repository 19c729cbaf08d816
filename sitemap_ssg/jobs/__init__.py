"""The jobs that users ask for, each put together from sources, policy, formats and publishing."""
