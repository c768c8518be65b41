-- VECTOR, on the servers that have it
CREATE TABLE t(id INT PRIMARY KEY /*!90000 , v VECTOR(3) */);
INSERT INTO t VALUES (1 /*!90000 , TO_VECTOR('[1.5, -0.1, 3e38]') */), (2 /*!90000 , NULL */);
-- @stream
INSERT INTO t SELECT id+100 /*!90000 , v */ FROM t;
