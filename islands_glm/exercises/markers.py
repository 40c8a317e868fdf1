"""What the grader finds its way round a notebook by. These are part of the stored format."""

RECORD_TYPE = "application/vnd.islands-glm.answers+json"
WRITTEN_TAG = "islands_glm_written"
PROMPT = "Double-click here and write your answer."
DATA_NOTE = "# Run this cell for"
