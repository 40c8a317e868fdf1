from .answers import Handout as Handout
from .catalogue import source_files as source_files
from .chapter import chapter_cells as chapter_cells
from .shared import SharedHandout as SharedHandout
