DROP TABLE loose_photos;
ALTER TABLE pictures DROP COLUMN jpeg;
-- The bytes of each picture that SQL holds.
ALTER TABLE photo_files RENAME COLUMN jpeg TO bytes;
ALTER TABLE photo_files RENAME TO picture_files;
