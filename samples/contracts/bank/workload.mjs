/** Opens `size` accounts for one customer, and makes ten deposits and withdrawals on each. Returns a checksum. */
export default function runWorkload({ Account, Customer }, size) {
  const customer = new Customer('Ada');
  const accounts = [];
  for (let index = 0; index < size; index++) {
    const account = new Account();
    customer.addAccount(account);
    if (index > 0) account.protectWith(accounts[index - 1]);
    accounts.push(account);
  }
  let checksum = 0;
  for (let round = 1; round <= 10; round++) {
    for (const account of accounts) {
      account.deposit(100 * round);
      checksum += account.withdraw(30 * round);
    }
    if (round % 5 === 0) customer.payInterest(3);
  }
  return checksum;
}
