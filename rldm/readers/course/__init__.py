"""Reading files into a course: new quizzes, corrections and late sitters."""
