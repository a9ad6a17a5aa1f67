CREATE TABLE IF NOT EXISTS receipts (
    place_id BIGINT NOT NULL,
    name BIGINT NOT NULL,
    code BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    is_void BOOLEAN NOT NULL DEFAULT 0,
    PRIMARY KEY (place_id, name),
    FOREIGN KEY (place_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'place_codes' AND column_name = 'printed_at'
), 'DO 0', 'ALTER TABLE place_codes ADD printed_at BIGINT');
PREPARE alteration FROM @alteration;
EXECUTE alteration;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'visits' AND column_name = 'scanned_at'
), 'DO 0', 'ALTER TABLE visits ADD scanned_at BIGINT');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
