-- A limit counts what a reader sees, and one emoji may be several of the database's characters.
ALTER TABLE diners MODIFY name VARCHAR(500) NOT NULL, MODIFY bio VARCHAR(5000) NOT NULL DEFAULT '';
ALTER TABLE guests MODIFY name VARCHAR(600) NOT NULL, MODIFY table_name VARCHAR(300) NOT NULL;
