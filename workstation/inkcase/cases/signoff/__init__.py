"""What concludes a case: opinions, reviews, issued reports and exports."""
