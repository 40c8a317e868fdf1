/* Stands in for the theme's script for tooltips, which stay on screen after a tap. */
