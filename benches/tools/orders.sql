create table customer(id int primary key, region int);
create table purchase(id int primary key, customer int references customer, cents bigint);
insert into customer select x, mod(x * 31, 12) from system_range(1, 5000);
insert into purchase select x, 1 + mod(x * 7919, 5000), mod(x * x, 9973) from system_range(1, 80000);
select region, count(*), sum(cents) from customer c join purchase p on p.customer = c.id group by region order by region;
