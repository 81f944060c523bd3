// Contracts as assertions: each method calls generated checks that throw if a rule is violated. The contract module's
// `disable` and `enable` switch the checks off and on, by class and by kind of rule.
export default (plain, { assertions: { Account: account, Customer: customer } }) => ({
  Account: class extends plain.Account {
    constructor() {
      super();
      account.constructed(this);
    }

    deposit(amount) {
      account.invariants(this);
      const checkPostconditions = account.before.deposit(this, amount);
      checkPostconditions(super.deposit(amount));
      account.invariants(this);
    }

    withdraw(amount) {
      account.invariants(this);
      const checkPostconditions = account.before.withdraw(this, amount);
      const result = checkPostconditions(super.withdraw(amount));
      account.invariants(this);
      return result;
    }

    protectWith(other) {
      account.invariants(this);
      const checkPostconditions = account.before.protectWith(this, other);
      checkPostconditions(super.protectWith(other));
      account.invariants(this);
    }
  },

  Customer: class extends plain.Customer {
    addAccount(added) {
      const checkPostconditions = customer.before.addAccount(this, added);
      checkPostconditions(super.addAccount(added));
    }

    payInterest(percent) {
      const checkPostconditions = customer.before.payInterest(this, percent);
      checkPostconditions(super.payInterest(percent));
    }
  },
});
