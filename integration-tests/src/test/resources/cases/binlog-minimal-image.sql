-- Minimal row images, of a table and of a parent that is not captured
-- @capture t c
CREATE TABLE t(id INT PRIMARY KEY, a INT DEFAULT 7, b BLOB);
CREATE TABLE p(id INT PRIMARY KEY, code INT UNIQUE);
CREATE TABLE c(id INT PRIMARY KEY, code INT, FOREIGN KEY(code) REFERENCES p(code) ON DELETE CASCADE);
INSERT INTO t VALUES (1,1,'x');
INSERT INTO p VALUES (1,10),(2,20);
INSERT INTO c VALUES (1,10),(2,20);
-- @stream
SET binlog_row_image='MINIMAL';
UPDATE t SET a=2;
INSERT INTO t(id) VALUES (2);
DELETE FROM p WHERE id=1;
