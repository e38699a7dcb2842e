"""The folder in which the page keeps its drafts, and the queue of work that it starts.

    drafts/NAME.toml    and drafts/removed/, since nothing is ever deleted
    jobs/NUMBER/        what was asked, the rules as they were then, the progress, the result
    runs/FOLDER/        studies, as the commands write them

All state is in these files, so that it outlasts the server.
"""
