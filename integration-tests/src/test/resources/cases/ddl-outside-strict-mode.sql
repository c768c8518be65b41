-- Outside strict mode a rebuild zeroes impossible dates, and a default for TEXT is dropped
SET sql_mode='ALLOW_INVALID_DATES';
CREATE TABLE t(id INT PRIMARY KEY, d DATE);
CREATE TABLE u LIKE t;
CREATE TABLE v LIKE t;
INSERT INTO t VALUES (1,'2020-02-30');
INSERT INTO v VALUES (1,NULL);
-- @stream
INSERT INTO u VALUES (1,'2020-02-30');
SET sql_mode='';
ALTER TABLE t MODIFY id BIGINT;
CREATE INDEX i ON u(d) ALGORITHM=COPY;
ALTER TABLE v ADD x TEXT DEFAULT '';
