DROP TABLE IF EXISTS loose_photos;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'pictures' AND column_name = 'jpeg'
), 'ALTER TABLE pictures DROP COLUMN jpeg', 'DO 0');
PREPARE alteration FROM @alteration;
EXECUTE alteration;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'photo_files' AND column_name = 'jpeg'
), 'ALTER TABLE photo_files CHANGE jpeg bytes MEDIUMBLOB NOT NULL', 'DO 0');
PREPARE alteration FROM @alteration;
EXECUTE alteration;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'photo_files' AND column_name = 'id'
), 'RENAME TABLE photo_files TO picture_files', 'DO 0');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
