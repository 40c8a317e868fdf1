/* Stands in for the theme's 1.5 MB icon script. The few icons in use are in book/icons.css. */
