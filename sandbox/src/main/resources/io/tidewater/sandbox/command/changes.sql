BEGIN;
INSERT INTO customers (name, city) VALUES ('Dara', 'Cork');
INSERT INTO orders (customer_id, amount) VALUES (LAST_INSERT_ID(), 19.95);
COMMIT;
UPDATE customers SET city = 'Taipei' WHERE name = 'Chen';
UPDATE orders SET status = 'shipped', amount = amount - 0.01 WHERE id IN (1, 4);
DELETE FROM orders WHERE id = 3;
