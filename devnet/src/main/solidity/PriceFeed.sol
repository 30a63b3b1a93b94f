// SPDX-License-Identifier: Apache-2.0
pragma solidity 0.8.30;

/// Answers as a Chainlink feed does: 2,000 dollars as of a minute ago, until anyone sets a price and its date.
contract PriceFeed {
    uint8 public constant decimals = 8;

    int256 private price;
    uint256 private date;

    /// A date of zero brings the standing price back.
    function set(int256 newPrice, uint256 newDate) external {
        price = newPrice;
        date = newDate;
    }

    function latestRoundData() external view returns (uint80, int256, uint256, uint256, uint80) {
        if (date == 0) {
            return (1, 2000e8, block.timestamp - 60, block.timestamp - 60, 1);
        }
        return (2, price, date, date, 2);
    }
}
