"""What each LMS calls its files and people, and how it takes grades and feedback back."""
