CREATE TABLE customers (
  id INT AUTO_INCREMENT PRIMARY KEY,
  name VARCHAR(100) NOT NULL,
  city VARCHAR(100),
  changed TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3));

CREATE TABLE orders (
  id INT AUTO_INCREMENT PRIMARY KEY,
  customer_id INT NOT NULL,
  status ENUM('placed', 'shipped', 'delivered') NOT NULL DEFAULT 'placed',
  amount DECIMAL(12,2) NOT NULL,
  FOREIGN KEY (customer_id) REFERENCES customers (id));

INSERT INTO customers (name, city) VALUES ('Ada', 'London'), ('Bruno', 'Lisbon'), ('Chen', NULL);
INSERT INTO orders (customer_id, amount) VALUES (1, 0.10), (1, 0.20), (2, 149.99), (3, 99999999.99);
