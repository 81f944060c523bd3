// Contracts as statements: the program calls one generated function for each rule, and throws if it returns false.
import { throwViolation, createAssertions } from '../violations.mjs';

export default (plain, { check, constraints }) => {
  const { assertRule, preparePostcondition } = createAssertions(constraints);
  const assertInvariants = (account) => check('Account', account).forEach(({ constraint }) => throwViolation(constraint));

  class Account extends plain.Account {
    constructor() {
      super();
      assertRule('Account::balance::init', this);
      assertInvariants(this);
    }

    deposit(amount) {
      assertInvariants(this);
      assertRule('Account::deposit::positive', this, amount);
      const assertCredited = preparePostcondition('Account::deposit::credited', this, amount);
      assertCredited(super.deposit(amount));
      assertInvariants(this);
    }

    withdraw(amount) {
      assertInvariants(this);
      assertRule('Account::withdraw::positive', this, amount);
      const assertDebited = preparePostcondition('Account::withdraw::debited', this, amount);
      const result = super.withdraw(amount);
      assertDebited(result);
      assertInvariants(this);
      return result;
    }

    protectWith(other) {
      assertInvariants(this);
      const assertLinked = preparePostcondition('Account::protectWith::linked', this, other);
      assertLinked(super.protectWith(other));
      assertInvariants(this);
    }
  }

  class Customer extends plain.Customer {
    addAccount(account) {
      assertRule('Customer::addAccount::isNew', this, account);
      const assertAdded = preparePostcondition('Customer::addAccount::added', this, account);
      assertAdded(super.addAccount(account));
    }

    payInterest(percent) {
      const assertPaid = preparePostcondition('Customer::payInterest::paid', this, percent);
      assertPaid(super.payInterest(percent));
    }
  }

  return { Account, Customer };
};
