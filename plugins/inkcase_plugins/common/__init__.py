"""What several analyzers share. Nothing here imports an analyzer."""
