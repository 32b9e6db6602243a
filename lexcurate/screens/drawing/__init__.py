"""From the model to lines of text. Nothing here is markup, so nothing a user wrote can be read as markup."""
