// The bank classes without any checks. The other files of this directory add the rules of bank.ocl to them.
export class Account {
  balance = 0;
  owner = null;
  overdraft = null;

  deposit(amount) {
    this.balance += amount;
  }

  withdraw(amount) {
    this.balance -= amount;
    return this.balance;
  }

  protectWith(other) {
    this.overdraft = other;
  }
}

export class Customer {
  accounts = new Set();

  constructor(name) {
    this.name = name;
  }

  addAccount(account) {
    this.accounts.add(account);
    account.owner = this;
  }

  payInterest(percent) {
    for (const account of this.accounts) account.balance += Math.trunc((account.balance * percent) / 100);
  }
}
