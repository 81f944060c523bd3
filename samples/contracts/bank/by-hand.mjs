// The rules of bank.ocl, written in JavaScript as a baseline. These checks do not test the types of properties.
import { throwViolation } from '../violations.mjs';

function assertInvariants(account) {
  if (account.overdraft === account) throwViolation('Account::notOwnOverdraft');
  if (!(account.balance >= 0 || account.overdraft !== null)) throwViolation('Account::covered');
}

export default (plain) => ({
  Account: class extends plain.Account {
    constructor() {
      super();
      if (this.balance !== 0) throwViolation('Account::balance::init');
      assertInvariants(this);
    }

    deposit(amount) {
      assertInvariants(this);
      if (!(amount > 0)) throwViolation('Account::deposit::positive');
      const before = this.balance;
      super.deposit(amount);
      if (this.balance !== before + amount) throwViolation('Account::deposit::credited');
      assertInvariants(this);
    }

    withdraw(amount) {
      assertInvariants(this);
      if (!(amount > 0)) throwViolation('Account::withdraw::positive');
      const before = this.balance;
      const result = super.withdraw(amount);
      if (this.balance !== before - amount || result !== this.balance) throwViolation('Account::withdraw::debited');
      assertInvariants(this);
      return result;
    }

    protectWith(other) {
      assertInvariants(this);
      super.protectWith(other);
      if (this.overdraft !== other) throwViolation('Account::protectWith::linked');
      assertInvariants(this);
    }
  },

  Customer: class extends plain.Customer {
    addAccount(account) {
      if (this.accounts.has(account)) throwViolation('Customer::addAccount::isNew');
      const expected = new Set(this.accounts).add(account);
      super.addAccount(account);
      if (this.accounts.size !== expected.size) throwViolation('Customer::addAccount::added');
      for (const element of expected) if (!this.accounts.has(element)) throwViolation('Customer::addAccount::added');
    }

    payInterest(percent) {
      const before = new Map();
      for (const account of this.accounts) before.set(account, account.balance);
      super.payInterest(percent);
      for (const [account, balance] of before) {
        if (account.balance !== balance + Math.trunc((balance * percent) / 100)) throwViolation('Customer::payInterest::paid');
      }
    }
  },
});
