mail-unsubscribe = Unsubscribe
mail-confirm-button = Confirm this address
mail-reset-button = Choose a new password
mail-invitation-button = Accept the invitation
mail-code-button = Show my code
mail-report-button = Open the report
mail-a-photo = A new photo
mail-note-button = See the note
