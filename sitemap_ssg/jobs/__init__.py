"""The jobs that users ask for. Each joins the steps that the lower layers provide."""
