-- An ALTER that keeps a column's values, but not those generated from them
CREATE TABLE t(id INT PRIMARY KEY, e ENUM('a'), n INT AS (e+0) STORED);
CREATE TABLE u(id INT PRIMARY KEY, s CHAR(1), k INT AS (s='X') STORED);
INSERT INTO t(id,e) VALUES (1,'a');
INSERT INTO u(id,s) VALUES (1,'x');
-- @stream
ALTER TABLE t MODIFY e ENUM('new','a');
ALTER TABLE u MODIFY s CHAR(1) COLLATE utf8mb4_bin;
