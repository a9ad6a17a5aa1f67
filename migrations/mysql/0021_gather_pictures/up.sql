-- Notes' photos are most of the bytes, so they stay where they are, and the other pictures' bytes join them.
INSERT INTO pictures (id, jpeg, is_guarded, holders, loose_until)
SELECT id, x'', 1, file_id IS NULL, expires_at FROM photo_files LEFT JOIN loose_photos ON file_id = id;

INSERT INTO photo_files (id, jpeg) SELECT id, jpeg FROM pictures WHERE NOT is_guarded;
