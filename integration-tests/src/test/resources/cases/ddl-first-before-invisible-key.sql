-- FIRST means second, if the session generates invisible keys
SET sql_generate_invisible_primary_key=ON;
CREATE TABLE t(v INT);
INSERT INTO t VALUES (1);
-- @stream
ALTER TABLE t ADD w BIGINT UNSIGNED FIRST;
INSERT INTO t(w,v) VALUES (50,2);
